# Shared by the scripts in this folder.

# Installs those of Debian's packages that are missing.
need_packages() {
    if ! dpkg -s "$@" >/dev/null 2>&1; then
        local sudo
        sudo=$([ "$(id -u)" = 0 ] || echo sudo)
        $sudo apt-get update -qq
        $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
    fi
}

# Installs ShogiHome's reader, which checks the shogi files that we write.
need_tsshogi() {
    command -v npm >/dev/null || need_packages npm
    npm install --silent --prefix .venv/node tsshogi@2.2.0
}

# Makes the folder $1 with conda-forge's packages for the platform $2.
conda_packages() {
    if ! command -v micromamba >/dev/null; then
        echo "This needs micromamba, which fetches conda-forge's Python for Windows." >&2
        exit 1
    fi
    micromamba create --yes --quiet --root-prefix "$PWD/build/conda" --prefix "$1" --platform "$2" \
        --channel conda-forge --always-copy "${@:3}"
}
