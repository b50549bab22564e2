import numpy as np
import pytest

from tests.synthetic import country

torch = pytest.importorskip("torch")

from export.artifacts import main  # noqa: E402
from export.backbone.batches import collate, example_at  # noqa: E402
from export.profiles import QUICK  # noqa: E402
from export.recipe import Recipe  # noqa: E402
from export.sources import load_sources  # noqa: E402
from export.stages import Stages  # noqa: E402
from trea_edge.model.correction import INPUTS  # noqa: E402
from trea_edge.model.shipped import load_models  # noqa: E402
from trea_edge.model.window import holiday_window  # noqa: E402


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("training")
    for seed in (1, 2):
        country(weeks=210, seed=seed, climate=seed == 1).to_csv(folder / f"country{seed}.csv", index=False)
    main(["--panels", str(folder), "--profile", "quick", "--out", str(folder / "out"), "--work", str(folder / "work")])
    return folder


def recipe(folder, work="work"):
    return Recipe(load_sources(folder), QUICK, Stages(folder / work))


@pytest.mark.parametrize("regions", [1, 3, 200])
def test_onnx_equals_torch_for_any_number_of_regions(folder, regions):
    exported, original = load_models(folder / "out"), recipe(folder).trained().models()
    rng = np.random.default_rng(regions)
    counts = np.where(rng.random((regions, 208)) < 0.2, -1, rng.poisson(30, (regions, 208))).astype(np.float32)
    window = {"counts": counts, "holidays": holiday_window(np.datetime64("2024-12-15"))[None]}
    inputs = rng.normal(size=(regions, 8, len(INPUTS))).astype(np.float32)
    assert exported.network(**window)[0].shape == (regions, 8, 23)
    np.testing.assert_allclose(exported.network(**window), original.network(**window), atol=1e-4)
    np.testing.assert_allclose(exported.correction(inputs=inputs), original.correction(inputs=inputs), atol=1e-5)


def test_a_second_run_resumes(folder, capsys):
    recipe(folder).trained()
    assert "Stage" not in capsys.readouterr().err


def test_training_is_seeded(folder):
    first, second = (recipe(folder, work).backbones.pretrained().state_dict() for work in ("work", "again"))
    assert all(torch.equal(first[name], second[name]) for name in first)


def test_countries_in_one_batch_do_not_see_each_other(folder):
    network = recipe(folder).trained().network
    examples = [example_at(source.panels[0], 100) for source in load_sources(folder)]
    together, alone = (network(b.counts, b.holidays, b.members) for b in (collate(examples), collate(examples[:1])))
    torch.testing.assert_close(together[: len(alone)], alone, atol=1e-4, rtol=0)


def test_the_models_hold_no_path_of_the_machine(folder):
    assert not any(b".py" in path.read_bytes() for path in (folder / "out").glob("*.onnx"))
