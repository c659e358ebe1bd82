"""synthgen strategies."""

from typing import Annotated

from typer import Argument


def command(
    name: Annotated[str | None, Argument(metavar="[NAME]", help="The one to describe.")] = None,
) -> None:
    """List the strategies, or describe one's parameters.

    \b
    Example:
      synthgen strategies warp
    """
    from synthgen.recipe.reference import about, parameters, works_on
    from synthgen.strategies import STRATEGIES

    if name is None:
        for each, strategy in STRATEGIES.working().items():
            summary = " ".join(about(strategy).partition("\n\n")[0].split())
            print(f"{each:12} {works_on(strategy):18} {summary}")
        return
    strategy = STRATEGIES.load(name.lower())
    print(f"{name.lower()} ({works_on(strategy)})\n\n{about(strategy)}\n")
    for parameter in parameters(strategy):
        print(f"  {parameter.name}: {parameter.default}   ({parameter.allowed})")
        print(f"      {parameter.description}")
