from frontend.config.atomic import remove_leftovers
from frontend.config.locks import beside


def test_only_the_named_files_leftover_is_removed(tmp_path):
    left, others = beside(tmp_path / "round.2", "tmp"), beside(tmp_path / "round", "tmp")
    for path in (left, others):
        path.write_bytes(b"half")
    remove_leftovers(tmp_path, "round.2")
    assert (left.exists(), others.exists()) == (False, True)
