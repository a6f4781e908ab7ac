"""Every numeric argument of the library and the commands refuses what is no usable number, and says so."""

import inspect
import json
import math
import typing

import pytest
import typer

import encdec
from encdec import InputError, candidates, cli, evaluation, experiments, mapping, units
from encdec.corpus import ReadOptions
from encdec.mapping.projection import UmapSettings
from encdec.survey import UnitSurvey

from .conftest import FORMAT_1

PHRASE = "Tom sees Mary."
NUMERIC = (int, float, int | None, float | None)
UNUSABLE = [10**400, -(10**5000), math.nan, math.inf]


def calls(tiny):
    """Each public callable that has a numeric parameter, with usable values for the parameters it requires."""
    vector, survey = tiny.embed([PHRASE])[0], UnitSurvey.load(tiny.folder, tiny.fingerprint)
    texts = dict.fromkeys(["source", "target", "first", "second", "a", "b", "d", "start", "end"], PHRASE)
    usable = texts | {
        **{"translator": tiny, "trace": tiny.trace(PHRASE), "side": "encoder", "step": 0, "unit": 0},
        **{
            "c": vector,
            "vector": vector,
            "vectors": [vector],
            "word": "Tom",
            "dials": {},
            "intervention": encdec.Intervention(silence=True),
            "phrases": [PHRASE],
        },
        **{"pairs": [(PHRASE, PHRASE)], "embedding_size": 4, "hidden_size": 4, "maxout_size": 4},
    }
    found = [encdec.Intervention, type(tiny.config), UmapSettings, ReadOptions, mapping.nearest_words]
    for owner in (tiny, tiny.phrase_map, survey, usable["trace"].encoder):
        names = [name for name, _ in inspect.getmembers(type(owner), inspect.isfunction)]
        found += [getattr(owner, name) for name in names if not name.startswith("_")]
    for module in (candidates, evaluation, experiments, units):
        functions = inspect.getmembers(module, inspect.isfunction)
        found += [f for name, f in functions if f.__module__ == module.__name__ and not name.startswith("_")]
    for call in found:
        parameters = inspect.signature(call).parameters.values()
        for parameter in parameters:
            if parameter.annotation in NUMERIC:
                yield (
                    call,
                    parameter.name,
                    {p.name: usable.get(p.name, [PHRASE]) for p in parameters if p.default is p.empty},
                )


def test_the_library_refuses_an_unusable_number(tiny):
    tried = list(calls(tiny))
    assert len(tried) > 40
    for call, name, arguments in tried:
        for value in UNUSABLE:
            with pytest.raises(InputError, match=r"must be a (whole )?number from"):
                call(**arguments | {name: value})
                print("accepted by", call, name)


@pytest.mark.parametrize("value", UNUSABLE[::2], ids=["huge", "nan"])
def test_a_vector_of_unusable_numbers_is_refused(tiny, value):
    for call in (tiny.decode, tiny.phrase_map.nearest, tiny.phrase_map.locate):
        with pytest.raises(InputError, match="numbers"):
            call([value] * tiny.config.hidden_size)


def numeric_flags():
    for name, command in typer.main.get_command(cli.application()).commands.items():
        hints = typing.get_type_hints(command.callback)
        yield from ((name, p.opts[0]) for p in command.params if hints[p.name] in NUMERIC)


@pytest.mark.parametrize(("name", "flag"), list(numeric_flags()))
def test_a_command_refuses_an_unusable_number_before_it_writes(
    command, toy_file, tiny_folder, tmp_path, name, flag
):
    model, out = ["--model", FORMAT_1], ["--out", tmp_path / "out"]
    arguments = {
        "demo": model,
        "evaluate": [toy_file, *model],
        "features": [toy_file, "--model", tiny_folder],
        "map": [toy_file, *model, *out],
        "phrases": [toy_file, *out],
        "train": [toy_file, "--preset", "tiny", "--max-steps", 1, "--no-map", *out],
        "site": ["--serve", *out],
        "export": [PHRASE, *model, *out],
    }.get(name, [PHRASE, *model])
    for value in (10**400, "nan"):
        ran = command(name, *arguments, flag, value)
        message = ran.err.splitlines()[-1] if ran.status else "accepted"
        assert flag[2:5] in message.lower() and len(message) < 200, message
        assert not (tmp_path / "out" / "config.json").exists()


@pytest.mark.parametrize("key", ["embedding_scale", "trained_length", "hidden_size"])
def test_nan_in_a_config_is_named(tiny_folder, key):
    config = tiny_folder / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {key: math.nan}))
    with pytest.raises(InputError, match=f"{key} must be"):
        encdec.load(tiny_folder)
