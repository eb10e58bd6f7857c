import os

from notebound.apps.servers.app.browsing import browse


def test_a_folder_is_listed_with_the_drive_that_it_is_on(tmp_path):
    for name in ("beta", "Alpha", "Gamma", ".git"):
        (tmp_path / name).mkdir()
    (tmp_path / "notes.txt").touch()

    found = browse(f' "{tmp_path}" ')

    assert [name for name, _ in found.folders] == ["Alpha", "beta", "Gamma"]
    assert tmp_path.anchor in found.drives if os.name == "nt" else found.drives == []
