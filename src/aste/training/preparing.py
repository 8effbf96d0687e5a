"""What is settled before the first step: language, syntax, lessons and the encoder's width."""

from msgspec.structs import replace

from aste.config import NetworkSettings
from aste.datasets.catalogue import CATALOGUE, FAMILIES
from aste.datasets.pooling import TrainingData
from aste.errors import DataError, MissingExtraError, ModelError, SettingsError
from aste.parsing import Parser
from aste.progress import say
from aste.text.language import main_language
from aste.training.lessons import Lesson, make_lessons
from aste.training.model import Model
from aste.training.pruning import narrow_feed_forward
from aste.training.recipe import Recipe
from aste.training.sampling import TAUGHT, TAUGHT_EMPTY, epoch_lessons, names_of

_TREES_FOR_ARCS, _PRUNING_SAMPLE = 30_000, 3000


def check_repeats(recipe: Recipe, lessons: list[Lesson]) -> None:
    names = {name for source in {lesson.source for lesson in lessons} for name in names_of(source)}
    for stage in recipe.stages:
        if unknown := stage.repeats.keys() - names - {*CATALOGUE, *FAMILIES, TAUGHT, TAUGHT_EMPTY}:
            raise SettingsError(
                f"repeats names '{min(unknown)}', but the data is: {', '.join(sorted(names))}."
            )
        if not epoch_lessons(lessons, stage.repeats, 0):
            raise SettingsError("repeats leaves nothing to train on.")


def narrow(model: Model, lessons: list[Lesson], width: int) -> None:
    narrow_feed_forward(model.network.encoder, width, model.sample_batches(lessons, _PRUNING_SAMPLE))
    model.config.encoder["intermediate_size"] = model.network.encoder.transformer.config.intermediate_size


def settle_language(language: str, data: TrainingData) -> str:
    if language != "auto":
        return language
    if not (found := main_language(example.document.text for example in data.train)):
        raise DataError("Cannot tell the language of the training data. Give it, as in --set language=pl.")
    say(f"The language is '{found}'.")
    return found


def settle_syntax(
    network: NetworkSettings, data: TrainingData, *, continued: bool
) -> tuple[NetworkSettings, Parser | None]:
    """The source of syntax that can be had, and the parser for the training data if one is needed."""
    if not network.uses_syntax or network.syntax == "neighbours":
        return network, None
    if network.syntax == "given":
        if not all(example.sentence and example.sentence.heads for example in (*data.train, *data.dev)):
            raise DataError(
                "Syntax 'given' needs parses: put a .conllu file of the same name beside the data."
            )
        return network, None
    if network.syntax == "learned" and not network.parser:
        return (network if continued else replace(network, syntax="neighbours")), None
    try:
        return network, Parser(network.parser)
    except (MissingExtraError, ModelError) as error:
        if network.syntax == "parser":
            raise
        instead = "keeps the syntax it has learned" if continued else "links neighbouring words instead"
        say(f"No parser, so the model {instead}. {error}")
        return (network if continued else replace(network, syntax="neighbours")), None


def prepare_lessons(
    model: Model, data: TrainingData, parser: Parser | None, *, presplit: bool
) -> list[Lesson]:
    config = model.config
    lessons, flaws = make_lessons(
        data.train,
        model.featurizer(),
        config.network.max_span_words,
        presplit=presplit,
        language=config.language,
    )
    for reason, count in flaws.items():
        say(f"{count} training triplets {reason}.")
    if not any(lesson.labels for lesson in lessons):
        raise DataError("The training data has no triplet to learn from.")
    if parser is None:
        return lessons
    # An arc scorer learns enough from a sample, and the other lessons give it no loss.
    stride = -(-len(lessons) // _TREES_FOR_ARCS) if config.network.syntax == "learned" else 1
    parsed = parser.parse([lesson.window for lesson in lessons[::stride]])
    lessons[::stride] = [old._replace(window=new) for old, new in zip(lessons[::stride], parsed, strict=True)]
    return lessons
