"""Names of files and folders, and what they tell."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from hashlib import sha256
from typing import Literal
from urllib.parse import unquote

MANIFEST = "manifest.json"
LISTING = "manifest-files.jsonl"
PROVENANCE = "provenance.bin"
SYNTHETIC = "synthetic-"
"""How the id of a synthetic sample starts."""
SYNTHETIC_ID = re.compile(f"{SYNTHETIC}[0-9]")
PACKED = re.compile(r"\.(gz|bz2|xz)$", re.IGNORECASE)

Role = Literal["train", "test", "valid"]
ROLES: dict[str, Role] = {
    **dict.fromkeys(["train", "training", "trainset"], "train"),
    **dict.fromkeys(["test", "testing", "testset", "t10k"], "test"),
    **dict.fromkeys(["val", "valid", "validation"], "valid"),
}
ENDINGS: dict[str, Role] = {".tra": "train", ".tes": "test"}
DEVICES = re.compile(r"con|prn|aux|nul|com[0-9]|lpt[0-9]", re.IGNORECASE)
LONGEST = 200


def suffix_of(name: str) -> str:
    """The last suffix in lower case, that of compression aside."""
    _, dot, suffix = PACKED.sub("", name).rpartition(".")
    return f".{suffix.lower()}" if dot else ""


@lru_cache(maxsize=1024)
def role_of(name: str) -> Role | None:
    """The split that a name such as `t10k-images`, `X_test` or `trainData` speaks of."""
    words = re.findall(r"t10k|[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)
    roles = {ROLES[word] for word in map(str.lower, words) if word in ROLES}
    if "train" in roles:
        return None if "test" in roles else "train"
    return min(roles) if roles else ENDINGS.get(suffix_of(name))


def preferred(split: str) -> list[Role]:
    """What to take for a split, the best first."""
    return ["train", "valid", "test"] if split == "train" else ["test", "valid", "train"]


def folder_names(names: Sequence[str]) -> list[str]:
    """A folder name for each name, all different even where case and accents are not told apart.

    ASCII letters, digits and inner `-` and `_` stay, and so do letters of scripts without case.
    The rest is percent-encoded, as are capitals where two names differ in case alone.
    """
    spellings = Counter(name.lower() for name in set(names))
    return [_folder_name(name, spellings[name.lower()] > 1) for name in names]


def _folder_name(name: str, clashes: bool) -> str:
    def stays(at: int, letter: str) -> bool:
        if at == 0 and (letter in "-_" or DEVICES.fullmatch(name)):
            return False
        if letter.isascii():
            return (letter.isalnum() or letter in "-_") and not (clashes and letter.isupper())
        caseless = letter.upper() == letter.lower()
        return letter.isalnum() and caseless and unicodedata.is_normalized("NFKD", letter)

    folder = "".join(
        letter if stays(at, letter) else "".join(f"%{byte:02X}" for byte in letter.encode())
        for at, letter in enumerate(name)
    )
    if len(folder.encode()) <= LONGEST:
        return folder
    return f"{folder[: LONGEST // 5]}~{sha256(name.encode()).hexdigest()[:32]}"


def id_prefix(synthetic: bool) -> str:
    """What comes before a sample's number in its id."""
    return SYNTHETIC if synthetic else "sample-"


def is_synthetic(name: object) -> bool:
    """Whether an id or a file's name is that of a synthetic sample."""
    return isinstance(name, str) and SYNTHETIC_ID.match(name) is not None


def name_of_folder(folder: str) -> str:
    """Undo `folder_names`, except for a name that was too long to keep whole."""
    try:
        return unquote(folder, errors="strict")
    except UnicodeError:
        return folder
