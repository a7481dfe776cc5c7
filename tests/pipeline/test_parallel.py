import os
import time
from functools import partial
from itertools import count, islice

import pytest

from entitydb.mention import Mention
from pipeline.parallel import Memo, Workers

calls = []


def first_word(text, *, doc_id="a") -> list[Mention]:
    calls.append(text)
    return [Mention(doc_id, 0, len(word), word) for word in text.split()[:1]]


def slowly(number):
    time.sleep(0.02)
    return number, os.getpid()


def dies_elsewhere(home):
    time.sleep(0.02)
    if os.getpid() != home:
        os._exit(1)


def remembered(path, texts, *, earlier=None, function=first_word):
    calls.clear()
    memo = Memo(path, earlier=earlier, workers=Workers(1))
    results = list(memo.map(function, texts))
    memo.close()
    return results, list(calls)


@pytest.fixture
def workers():
    yield (workers := Workers(2))
    workers.close()


def test_slow_work_is_shared_and_stays_in_order(workers):
    processes = set()
    for expected, (number, process) in enumerate(islice(workers.map(slowly, count(1)), 5000), 1):
        assert number == expected
        processes.add(process)
        if len(processes) == 2:
            break
    assert len(processes) == 2


def test_a_killed_worker_is_a_lack_of_memory(workers):
    with pytest.raises(MemoryError):
        list(workers.map(dies_elsewhere, [os.getpid()] * 5000))


def test_only_new_items_are_worked_on_and_only_used_results_are_kept(tmp_path):
    texts = ["", *(f"Orla{number} spoke" for number in range(600))]
    assert remembered(tmp_path / "1", texts) == (list(map(first_word, texts)), texts)
    changed = [*texts[:300], "Corin left", *texts[301:]]
    results, worked_on = remembered(tmp_path / "2", changed, earlier=tmp_path / "1")
    assert (results, worked_on) == (list(map(first_word, changed)), ["Corin left"])
    assert results[1][0].text == "Orla0"
    assert remembered(tmp_path / "3", texts, earlier=tmp_path / "2")[1] == [texts[300]]


def test_bound_arguments_are_part_of_the_key(tmp_path):
    remembered(tmp_path / "1", ["Orla"], function=partial(first_word, doc_id="a"))
    results, _ = remembered(tmp_path / "2", ["Orla"], earlier=tmp_path / "1", function=partial(first_word, doc_id="b"))
    assert results == [[Mention("b", 0, 4, "Orla")]]
