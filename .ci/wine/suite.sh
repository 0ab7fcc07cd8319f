# Runs the tests under Wine, on a copy of the installed Python.

# The copy has the test tools too, and takes Poteza itself from the checkout.
make_test_python() {
    local python=$WINEPREFIX/drive_c/tests/python
    rm -rf "$python"
    mkdir -p "$WINEPREFIX/drive_c/tests/engines"
    cp -r "$installed/runtime" "$python"
    rm -r "$python/Lib/site-packages/frontend"
    mkdir "$python/Scripts"
    sed 's/\\runtime\\python.exe/\\python.exe/' "$installed/bin/pogon.exe" >"$python/Scripts/pogon.exe"
    echo "Z:$PWD" >"$python/Lib/site-packages/checkout.pth"
    build/tools/bin/uv pip install --quiet --python build/tools/bin/python --python-platform x86_64-pc-windows-msvc \
        --only-binary :all: --link-mode copy --target "$python/Lib/site-packages" \
        pytest pytest-qt pytest-xdist pytest-timeout grimp Babel berserk jsonschema
}

# The arguments are pytest's.
run_tests() {
    PYTHONPATH=.ci/installer build/tools/bin/python .ci/wine/relay.py \
        "$WINEPREFIX/drive_c/tests/engines" /usr/games/{,fairy-}stockfish &
    local relay=$! status=0
    # Wine asks its mount manager about each file that Python looks at, which makes every start twice as slow.
    CI=1 WINEDLLOVERRIDES="$WINEDLLOVERRIDES;mountmgr.sys=" WINEPATH="C:\\tests\\engines;Z:$wine_work/parts/Library/bin" \
        watched 7200 wine64 'C:\tests\python\python.exe' -m pytest -p no:cacheprovider "$@" || status=$?
    kill $relay
    return $status
}
