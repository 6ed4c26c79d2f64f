from bench.routes import mismatches


def test_every_route_is_timed():
    assert not mismatches()
