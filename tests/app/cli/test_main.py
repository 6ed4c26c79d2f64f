import pytest

from topoi_app import cli


@pytest.mark.parametrize(("cause", "ending"), [(KeyboardInterrupt(), SystemExit), (None, ImportError)])
def test_ctrl_c_while_a_library_loads_is_no_fault(monkeypatch, cause, ending):
    def loading():
        raise ImportError("initialization failed") from cause

    monkeypatch.setattr(cli, "cli", loading)
    with pytest.raises(ending):
        cli.main()
