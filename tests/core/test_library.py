"""The library on examples made in memory, and on a language of one's own."""

import itertools
import pickle
from functools import partial

import pytest

import vspace as api
from tests.conftest import DATA

FIGURE = api.load(DATA / "figure.arff")
IN_MEMORY = [api.Example(e.instance, e.positive) for e in FIGURE.examples()]
LEARNERS = [api.candidate_elimination, api.find_s, api.enumeration, api.list_then_eliminate]


class AnyOf(api.Language):
    """Any set of the first attribute's values."""

    def __init__(self, attributes):
        self.attributes = attributes
        self.bottom, self.top = frozenset(), frozenset(attributes[0].values)

    def covers(self, h, x):
        return x[0] in h

    def more_general(self, a, b):
        return a >= b

    def generalize(self, s, x):
        return [s | {x[0]}]

    def specialize(self, g, x):
        return [g - {x[0]}]

    def show(self, h):
        return f"[{'|'.join(sorted(h)) or '#'}]"

    def hypotheses(self):
        sized = (itertools.combinations(sorted(self.top), n) for n in range(len(self.top) + 1))
        return map(frozenset, itertools.chain.from_iterable(sized))


@pytest.mark.parametrize("learn", [*LEARNERS, api.why, api.learn_rules])
def test_values_are_checked(learn):
    language = api.Conjunctions(FIGURE.attributes)
    shouted = [e._replace(instance=[v.upper() for v in e.instance]) for e in IN_MEMORY]
    assert list(learn(language, shouted)) == list(learn(language, IN_MEMORY))
    with pytest.raises(api.InputError, match="'huge' is not a value"):
        list(learn(language, [api.Example(("huge", "red", "circle"), True)]))


def test_a_dataset_made_in_memory():
    noisy = [*IN_MEMORY, api.Example(("big", "blue", "square"), True)]
    data = api.Dataset.from_examples(FIGURE.attributes, noisy)
    assert api.Model.train(data).space.status == "collapsed"
    tolerant = api.Model.train(data, tolerate=1)
    assert list(map(tolerant.language.show, tolerant.space.G)) == ["[?,red,circle]"]
    assert api.evaluate(data, tolerate=1)["training"]["confusion"] == [[2, 1], [0, 2]]
    assert data.to_arff().splitlines()[-1] == "big,blue,square,positive"


def test_one_call_does_what_a_command_does(vspace):
    language = api.Conjunctions(FIGURE.attributes)
    for form in ("markdown", "latex"):
        shown = vspace("train -t figure.arff --format", form).out
        assert api.render(language, IN_MEMORY, form) == shown
    figures = vspace("train -t figure.arff -x 2 -C vote --format json").json["evaluation"]
    assert api.evaluate(FIGURE, folds=2, rule="vote") == figures
    sizes = api.VersionSpace(language).count_steps(IN_MEMORY)
    assert [step.version_space for step in sizes] == [65, 8, 6, 2, 1]


def test_steps_show_their_hypotheses_as_a_trace_does():
    language = api.Conjunctions(FIGURE.attributes)
    for learn in (partial(api.candidate_elimination, language), api.VersionSpace(language).steps):
        step = list(learn(IN_MEMORY))[2]
        assert (repr(step.S), repr(step.G)) == ("[[big,red,circle]]", "[[big,?,?], [?,?,circle]]")
        assert repr(step.S[0]) == "(size=big, color=red, shape=circle)"
        assert pickle.loads(pickle.dumps(step)) == step


def test_a_language_asks_for_five_methods_and_has_defaults_for_the_rest():
    five = {"covers", "more_general", "generalize", "specialize", "show"}
    assert {name for name in vars(api.Language) if name[0] != "_"} == five
    assert api.Language.__abstractmethods__ == five
    language = AnyOf(FIGURE.attributes[:1])
    h = frozenset({"big"})
    assert language.from_json(language.to_json(h)) == h and language.describe(h) == "[big]"
    assert language.sizes() == (3, 8, 8)


def test_a_dialogue_takes_an_answer_back():
    space = api.Model.train(api.load("enjoysport.arff")).space
    dialogue = space.dialogue()
    dialogue.answer(dialogue.ask().instance, True)
    assert space.count() == 3
    dialogue.undo()
    assert space.count() == 6


def test_a_model_in_a_language_of_ones_own():
    data = api.load("disjunction.arff", ignore=[2, 3]).take([0, 1, 4])
    api.save_model(api.Model.train(data, AnyOf), "m.json")
    with pytest.raises(api.InputError, match="'AnyOf', which is not built in"):
        api.load_model("m.json")
    for language in (AnyOf, AnyOf(data.attributes)):
        assert ({"small", "big"},) == api.load_model("m.json", language=language).space.S


def test_the_defaults_keep_to_the_time_limit():
    language = AnyOf([api.Attribute("a", tuple(map(str, range(60))))])
    space = api.VersionSpace(language, api.Limits(max_seconds=0.01))
    for _ in range(2):
        with pytest.raises(api.LimitError, match="`max_seconds`"):
            space.count()
        space.learn_one(["0"], True)
    with pytest.raises(api.LimitError):
        list(space.members())
