from serving import wait_until
from streamlit.testing.v1 import AppTest

from hopscope.core.analysis.probes import Probing
from hopscope.core.data.uploads import save_upload
from hopscope.core.runtime.files import ROOT
from hopscope.core.runtime.jobs import latest_jobs


def shown(app):
    return " ".join(element.proto.body for element in app.get("html"))


def test_a_half_done_measurement_says_so_and_is_finished_apart_from_the_page(sample, empty_home, hub_models):
    save_upload("few", sample.dev[:3])
    sample.faithfulness("mhgrn", "none", sample.dev[:1])
    app = AppTest.from_file(ROOT / "dashboard/views/faithfulness.py", default_timeout=120)
    app.query_params.update(set="few", model="mhgrn", text="none")
    assert "Measured for 1 of 3 questions" in shown(app.run())
    app.button[0].click().run()
    wait_until(lambda: not any(job.is_running for job in latest_jobs().values()))
    assert "Does attention show the edges that matter?" in shown(app.run())


def test_a_model_with_no_attention_gets_only_the_controls(sample, hub_models):
    save_upload("few", sample.dev[:3])
    app = AppTest.from_file(ROOT / "dashboard/views/faithfulness.py", default_timeout=120)
    app.query_params.update(set="few", model="relation-count", text="none")
    assert "Does the graph matter?" in shown(app.run()) and "has no attention" in shown(app)


def test_the_probes_run_only_on_request_and_then_appear(sample, hub_models, monkeypatch):
    monkeypatch.setattr(Probing.__init__, "__defaults__", (4, 0))
    save_upload("few", sample.dev[:3])
    app = AppTest.from_file(ROOT / "dashboard/views/faithfulness.py", default_timeout=120)
    app.query_params.update(set="few", model="mhgrn", text="none")
    system = sample.system("mhgrn", "none")
    probing = Probing(system, system.reasoner.store)
    assert "up to 4 generated questions" in shown(app.run()) and probing.count_finished() == 0
    next(button for button in app.button if button.label == "Run the probes").click().run()
    wait_until(lambda: not any(job.is_running for job in latest_jobs().values()))
    assert probing.count_finished() == len(probing.names)
    app.query_params.update(probe=next(probe.name for probe in probing.results() if probe.failures))
    assert "Failing cases" in shown(app.run()) and not app.exception
