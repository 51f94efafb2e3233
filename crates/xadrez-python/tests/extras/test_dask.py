import gzip
import os
import signal
import time

import distributed
import pandas
import pytest
import xadrez
import xadrez.dask
from samples import LICHESS, ONE_BAD, VARIANTS
from xadrez import query
from xadrez.scan import ReadWarning


@pytest.fixture(scope="module")
def client():
    loopback = {"dashboard_address": "127.0.0.1:0", "dashboard": False}
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            processes=True,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            worker_dashboard_address="127.0.0.1:0",
            scheduler_kwargs=loopback,
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        assert cluster.scheduler.ip == "127.0.0.1"
        yield client


def assert_same(frame, scan):
    pandas.testing.assert_frame_equal(frame.reset_index(drop=True), scan.to_pandas())


def test_the_rows_are_those_of_one_reader(client, tmp_path):
    (tmp_path / "packed.gz").write_bytes(gzip.compress(LICHESS.read_bytes()))
    (tmp_path / "empty.pgn").touch()
    paths = [LICHESS, tmp_path / "packed.gz", tmp_path / "empty.pgn", VARIANTS]
    frame = xadrez.dask.scan_games(paths, blocksize="100 kB")
    assert frame.npartitions == 10 + 1 + 1 + 3
    assert_same(frame.compute(), xadrez.scan_games(paths))

    choice = {"columns": ["game", "ply", "fen", "black_pawns"], "where": query.ends("checkmate")}
    plies = xadrez.dask.scan_plies(paths, blocksize=300_000, **choice)
    assert_same(plies.compute(), xadrez.scan_plies(paths, **choice))


def test_a_bad_game_is_reported_to_the_client(client):
    with pytest.warns(ReadWarning, match=r"part from byte .*Ke3") as caught:
        frame = xadrez.dask.scan_games(ONE_BAD, blocksize=100).compute()
        deadline = time.monotonic() + 60
        while not caught and time.monotonic() < deadline:
            time.sleep(0.05)
    assert list(frame["game"]) == [1, 3]


def die_once(partition: pandas.DataFrame, mark):
    if len(partition) and partition["game"].iloc[0] > 100:
        try:
            mark.touch(exist_ok=False)
        except FileExistsError:
            return partition
        os.kill(os.getpid(), signal.SIGKILL)
    return partition


def test_a_killed_worker_loses_no_row(client, tmp_path):
    before = set(client.run(os.getpid).values())
    frame = xadrez.dask.scan_games(LICHESS, blocksize="50 kB")
    result = frame.map_partitions(die_once, tmp_path / "died", meta=frame._meta).compute()
    assert len(before - set(client.run(os.getpid).values())) == 1
    assert_same(result, xadrez.scan_games(LICHESS))


def test_what_cannot_be_shared_is_refused():
    with pytest.raises(ValueError, match="one reader"):
        xadrez.dask.scan_games(LICHESS, unique=True)
    with pytest.raises(ValueError, match="positive"):
        xadrez.dask.scan_games(LICHESS, blocksize=0)
