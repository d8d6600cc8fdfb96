from concurrent.futures import ThreadPoolExecutor, wait

from avinas_club.server import right_of_way
from avinas_club.server.right_of_way import RightOfWay


def test_a_read_waits_until_the_last_write_has_ended(monkeypatch):
    monkeypatch.setattr(right_of_way, "QUICK_WRITE", 60)
    way = RightOfWay()
    with ThreadPoolExecutor(1) as readers:
        with way.claim():
            with way.claim():
                read = readers.submit(way.give)
            assert wait([read], 0.2).not_done
        assert wait([read], 30).done


def test_a_read_does_not_wait_for_a_write_that_is_stuck():
    way = RightOfWay()
    with ThreadPoolExecutor(1) as readers, way.claim():
        assert wait([readers.submit(way.give)], 30).done
