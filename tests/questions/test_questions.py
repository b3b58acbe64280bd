"""count, list, classify, query, why and rules, on cases with known answers."""

import itertools
from pathlib import Path

import pytest

from tests.conftest import installed, weka_sample, workload, write


def test_enjoysport_counts(vspace):
    assert vspace("count -t enjoysport.arff --format json").json == {
        "instances": 96,
        "syntactic_hypotheses": 5120,
        "semantic_hypotheses": 973,
        "concepts": "2^96",
        "version_space": 6,
    }
    steps = vspace("count -t figure4.arff --steps --format json").json["steps"]
    assert [(s["G"], s["version_space"]) for s in steps] == [
        (1, 65),
        (6, 57),
        (9, 50),
        (2, 3),
        (1, 1),
    ]


def test_large_and_infinite_counts(vspace):
    last = vspace("count --steps --format json -t", workload("haussler", 100, "shuffled")).json[
        "steps"
    ][-1]
    assert (last["G"], last["version_space"]) == (2**100, 3**100)
    assert vspace("count -t rectangles.arff --format json").json["version_space"] == 42
    assert vspace("count -t rectangles-real.arff --format json").json["version_space"] == "infinite"
    assert vspace("list -t rectangles-real.arff").refused("infinite")
    assert vspace("count --max-seconds 0 -t", workload("dense", 30, 60)).refused(
        "--max-seconds", code=3
    )


def test_list_streams_a_huge_G(vspace):
    lines = vspace("list --boundary G --limit 1000 -t", workload("haussler", 40)).lines
    assert len(set(lines)) == 1000 and all(line.count("t") == 40 for line in lines)


def test_enjoysport_votes(vspace):
    instances = "Sunny,Warm,Normal,Strong,Cool,Change Rainy,Cold,Normal,Light,Warm,Same"
    instances += " sunny,warm,normal,light,warm,same"
    answers = vspace("classify -t enjoysport.arff --format json", instances).json
    assert [(a["verdict"], a["votes_positive"], a["votes_total"]) for a in answers] == [
        ("positive", 6, 6),
        ("negative", 0, 6),
        ("undecided", 3, 6),
    ]
    assert "Sky is Rainy (not Sunny)" in answers[1]["reason"]
    assert "Wind is Light (not Strong)" in answers[2]["reason"]


def test_classify_edges(vspace):
    (collapsed,) = vspace("classify -t figure3.arff big,red,circle --format json").json
    assert (collapsed["verdict"], collapsed["class"]) == ("collapsed", None)
    assert vspace("classify -t figure.arff big,rde,circle").refused("'rde'", "'red'")
    assert vspace("classify -t figure.arff big,red").refused("2 values")
    unlabelled = vspace(
        "classify -t figure.arff --format json -T", write("t.csv", "big,red,circle\n")
    ).json
    assert [answer["verdict"] for answer in unlabelled] == ["positive"]
    (real,) = vspace("classify -t rectangles-real.arff 3.5,4 --format json").json
    assert (real["verdict"], real["votes_positive"], real["votes_total"]) == (
        "undecided",
        None,
        "infinite",
    )


def test_query(vspace):
    assert vspace("query -t enjoysport.arff --format json").json["votes_positive"] == 3
    assert vspace("query -t figure.arff --format json").json["instance"] is None
    pool = write("p.csv", "size,color,shape\nbig,red,circle\nbig,red,square\n")
    assert vspace("query -t figure2.arff --format json --pool", pool).json["row"] == 2


def test_a_query_past_searching_is_informative_and_marked(vspace):
    header = Path(workload("haussler", 10)).read_text().split("@data")[0]
    query = vspace(
        "query --format json -t", write("d.arff", header + "@data\n" + "t," * 20 + "negative")
    ).json
    assert not query["exact"] and 0 < query["votes_positive"] < query["votes_total"]


def test_twenty_questions_from_a_pipe(vspace):
    done = installed(
        "query",
        "-t",
        "enjoysport.arff",
        "--interactive",
        "-d",
        "m.json",
        input=b"y\nundo\nwhat\nn\nquit\n",
    )
    assert done.returncode == 0 and b"answer y, n" in done.stderr
    assert [line.count("Strong") for line in vspace("list -l m.json").lines] == [1, 1, 1]
    done = installed("query", "-l", "m.json", "--interactive", input=b"n\nn\nn\n")
    assert done.stdout.endswith(b"converged to a single hypothesis.\n")


def test_chosen_examples_teach_faster(vspace):
    data = workload("tall", 300)
    result = vspace("query --simulate --trials 3 --format json -t", data).json
    final = vspace("count --format json -t", data).json["version_space"]
    assert result["curve"][-1]["chosen"] == result["curve"][-1]["random"] == final
    assert sum(result["examples_needed"]["chosen"]) < sum(result["examples_needed"]["random"])
    assert vspace("query --simulate -t figure3.arff").refused("why")


def test_the_five_rows(vspace):
    found = vspace("why -t disjunction.arff --format json").json
    assert (found["conflict"], len(found["drop"]), found["optimal"]) == ([1, 2, 5], 1, True)
    assert [line.split()[0] for line in vspace("rules -t disjunction.arff").lines] == [
        "[small,?,circle]",
        "[big,red,?]",
    ]
    tolerant = vspace("train -t disjunction.arff --tolerate 1 --expect consistent")
    assert tolerant.code == 0 and f"set aside 1 row: row {found['drop'][0]}" in tolerant.err
    strict = vspace("train -t disjunction.arff --tolerate 0 --expect collapsed")
    assert strict.code == 0 and "takes 1 row" in strict.err


def test_identical_rows(vspace):
    write("d.csv", "a,b,c\np,r,yes\nq,s,yes\np,r,no\n")
    assert "Rows 1 and 3 are identical, with opposite labels" in vspace("why -t d.csv").out
    assert vspace("rules -t d.csv --format json").json["uncovered"] == [1]


def test_tic_tac_toe(vspace):
    lines = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
    boards, playing = {}, {"b" * 9}
    for player in itertools.islice(itertools.cycle("xo"), 9):
        moved = {b[:i] + player + b[i + 1 :] for b in playing for i in range(9) if b[i] == "b"}
        won = {b for b in moved if any(all(b[i] == player for i in line) for line in lines)}
        boards |= dict.fromkeys(sorted(won), "yes" if player == "x" else "no")
        playing = moved - won
    boards |= dict.fromkeys(sorted(playing), "no")
    write("d.csv", "".join(f"{','.join(board)},{label}\n" for board, label in boards.items()))
    rules = vspace("rules -t d.csv -T d.csv --format json").json
    assert len(boards) == rules["evaluation"]["test"]["correct"] == 958
    assert sorted(
        tuple(int(name[1]) - 1 for name in r["hypothesis"]) for r in rules["rules"]
    ) == sorted(lines)


@pytest.mark.parametrize(("seconds", "optimal"), [(60, True), (0, False)])
def test_vote(vspace, seconds, optimal):
    found = vspace(
        f"why --positive republican --max-seconds {seconds} --format json -t",
        weka_sample("vote.arff"),
    ).json
    assert found["optimal"] == optimal and (
        len(found["drop"]) == 19 if optimal else len(found["drop"]) >= 19
    )


def test_rules_out_of_time_say_so(vspace):
    done = vspace("rules -t disjunction.arff --max-seconds 0 --format json")
    assert (done.json["complete"], done.json["uncovered"]) == (
        False,
        [1, 2],
    ) and "partial" in done.err


def test_steps_where_nothing_excludes_a_negative(vspace):
    steps = vspace("count --steps --format json -t", write("d.csv", "x,class\na,no\na,yes\n")).json
    assert [(s["G"], s["version_space"]) for s in steps["steps"]] == [(1, 3), (1, 1), (0, 0)]
