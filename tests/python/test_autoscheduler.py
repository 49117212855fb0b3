"""The autotuner, from a script."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import sylvite as hl

x, y = hl.vars("x y")


def differences(image):
    f = hl.Func("f")
    f[x, y] = image[x + 1, y] - image[x, y + 1]
    return f


def test_a_search_leaves_a_schedule_that_can_be_replayed(tmp_path):
    data = np.random.default_rng(1).integers(0, 999, (41, 301), dtype=np.int32)
    image = hl.Buffer(data)
    path = tmp_path / "f.json"
    sources = []
    for options in ({"budget_seconds": 0.3, "save_schedule": path}, {"load_schedule": path}):
        f = differences(image).set_estimates([(0, 300), (0, 40)])
        params = hl.AutoschedulerParams("Sylvite", {"quiet": True, **options})
        results = hl.Pipeline(f).apply_autoscheduler(hl.get_host_target(), params)
        sources.append(results.schedule_source)
        assert_array_equal(f.realize([300, 40]), data[:-1, 1:] - data[1:, :-1])
    assert "vectorize(" in sources[0]
    assert sources[0] == sources[1]


def test_missing_estimates_are_an_error_at_the_script_s_line():
    hl.load_plugin("autoschedule_adams2019")
    pipeline = hl.Pipeline(differences(hl.ImageParam(hl.Int(32), 2, "photo")))
    with pytest.raises(hl.HalideError, match=r"(?s)test_autoscheduler\.py:.*`photo`"):
        pipeline.apply_autoscheduler(hl.get_host_target(), hl.AutoschedulerParams("Sylvite"))
