"""Progress, Ctrl-C, threads, processes and a cluster."""

import multiprocessing
import signal
import sys
import threading

import joblib
import pytest
from distributed import Client, LocalCluster

import similitude

ENDLESS = {"effort": 1e5, "time_limit": 60}


def test_ctrl_c_from_another_thread_stops_the_search_and_keeps_the_best_so_far(hard):
    # The other thread can run only because the search has released the GIL.
    shares, started = [], threading.Event()

    def interrupt():
        started.wait()
        signal.raise_signal(signal.SIGINT)

    def progress(share):
        shares.append(share)
        if len(shares) == 3:
            started.set()

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt) as raised:
        similitude.fit(hard, progress=progress, **ENDLESS)
    assert raised.value.result.stop == "interrupted"
    assert all(0 <= share <= 1 for share in shares)


def test_a_bar_is_drawn_only_where_it_is_wanted(hard, capsys):
    similitude.fit(hard, effort=1e5, time_limit=1.5, progress=True)
    assert "%" in capsys.readouterr().err
    similitude.fit(hard, effort=1e5, time_limit=0.6)
    assert capsys.readouterr().err == ""


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_child_can_search(examples):
    here = similitude.fit(examples / "planets.csv", effort=0.05)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        there = pool.apply_async(similitude.fit, [examples / "planets.csv"], {"effort": 0.05}).get(timeout=60)
    assert there.to_json() == here.to_json()


def test_shards_merge_in_any_order(hard):
    shards = [similitude.fit(hard, effort=0.02, seed=seed) for seed in (5, 6, 7)]
    merged = similitude.fit(hard, effort=0.02, seed=5, shards=3, n_jobs=2)
    assert merged.seeds == [5, 6, 7]
    assert merged.to_json() == similitude.merge(hard, reversed(shards)).to_json()
    assert merged.best.log_evidence == max(shard.best.log_evidence for shard in shards)


def test_a_dask_cluster_gives_what_one_process_gives(hard, examples):
    tables = [examples / "planets.csv", examples / "drag.csv", hard]
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0")
    with cluster, Client(cluster) as client, joblib.parallel_config(backend="dask"):
        merged = similitude.fit(hard, effort=0.02, shards=4)
        many = similitude.fit_many(tables, effort=0.02)
        assert any(client.run(lambda: "similitude._core" in __import__("sys").modules).values())
    assert merged.to_json() == similitude.fit(hard, effort=0.02, shards=4, n_jobs=1).to_json()
    assert [it.to_json() for it in many] == [similitude.fit(table, effort=0.02).to_json() for table in tables]
    assert "<svg" in many[0].plot()
