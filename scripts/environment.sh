# Sourced by the other scripts. `ready VENV EXTRAS [PIP ARGUMENTS]` makes or refreshes an environment
# that holds this checkout. Set-up talks on standard error, and only when it has work to do.
root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)

ready() {
    venv=$root/$1 extras=$2
    shift 2
    stamp=$venv/ready$extras
    if [ -e "$stamp" ] &&
        [ -z "$(find "$root/ext" "$root/pyproject.toml" "$root/setup.py" -newer "$stamp")" ]; then
        return
    fi
    [ ! -t 2 ] || echo "Setting up $venv and building the kernels..." >&2
    [ -x "$venv/bin/pip" ] || "${PYTHON:-python3}" -m venv "$venv" >&2
    touch "$stamp.new"
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
        --editable "$root$extras" "$@" >&2 </dev/null
    mv "$stamp.new" "$stamp"
    touch -r "$stamp" "$venv/ready"
}
