"""The page: Mesa's controls and sliders, beside the picture and one animal."""

from typing import Any

import solara
from mesa.visualization import SolaraViz
from mesa.visualization.utils import force_update, update_counter
from reacton.core import get_render_context

from ecosim.animal import Gone
from ecosim.simulation.scenes import scene

from ..colouring import colourings
from ..drawing import Picture, caption
from . import panels
from .model import Dial, Live

SIZE = 560  # pixels
PRESENT = "its present state"

served = Live
"""The server puts its scenario's subclass here."""


def _slider(dial: Dial) -> dict[str, Any]:
    kind = "SliderInt" if isinstance(dial.value, int) and dial.step == 1 else "SliderFloat"
    return {
        "type": kind,
        "label": dial.label,
        "value": dial.value,
        "min": dial.low,
        "max": dial.high,
        "step": dial.step,
    }


@solara.component
def Page() -> None:
    """Each browser tab runs a model of its own."""
    base = served.base
    model: solara.Reactive[Live] = solara.use_reactive(solara.use_memo(served, []))
    seed = {"seed": {"type": "InputText", "label": "seed (changes take effect at Reset)", "value": base.seed}}
    inputs = solara.use_memo(lambda: seed | {key: _slider(dial) for key, dial in served.dials.items()}, [])
    with solara.Column(gap="0px"):
        solara.Title(f"{base.name} · ecosim")
        solara.Style(panels.styles())
        SolaraViz(model, model_params=inputs, name=base.name, play_interval=21)
        View(model.value)


@solara.component
def View(model: Live) -> None:
    update_counter.get()
    model.rendering = get_render_context().thread_lock
    setup, states = model.setup, panels.choice_states(model.setup)
    colouring, state = solara.use_reactive(colourings(setup)[0]), solara.use_reactive(PRESENT)
    lines = solara.use_reactive(True)
    chosen: solara.Reactive[int | None] = solara.use_reactive(None)
    with model.lock:
        now = scene(model.simulation)
        animal = chosen.value if chosen.value is not None else next(iter(now.animal[:1].tolist()), 0)
        picture = Picture(now, colouring.value, model.watchers if lines.value else {}, SIZE, animal)
        title = caption(model) + "  ·  the run is over" * (not model.running)
        history = panels.history_panel(model)
        try:
            details, trouble = panels.animal_panel(model.animal(animal), states.get(state.value)), ""
        except Gone:
            details, trouble = "", f"Animal {animal} is not alive. Click on another."

    def pick(widget: Any, event: str, data: dict[str, Any]) -> None:
        chosen.set(picture.animal_near(data["offsetX"], data["offsetY"]))

    def skip() -> None:
        model.skip_phase()
        force_update()

    if model.trouble:
        solara.Error(model.trouble)
    with solara.Row(style="flex-wrap: wrap; align-items: start; row-gap: 24px", gap="24px"):
        with solara.Column(style=f"width: {SIZE + 40}px", gap="8px"):
            with solara.Row(style="align-items: center"):
                solara.Select("Colour animals by", colourings(setup), colouring, style="max-width: 220px")
                solara.Checkbox(label="Who watches whom", value=lines)
                if len(setup.phases) > 1 or setup.evolution:
                    solara.Button("Skip phase", skip, outlined=True, disabled=not model.running)
            solara.Text(title, classes=["ecosim-caption", "font-weight-medium"])
            image = solara.v.Html(
                tag="img",
                class_="ecosim-picture",
                attributes={"src": panels.as_address(picture.image), "alt": title},
            )
            solara.v.use_event(image, "click", pick)
            solara.HTML(unsafe_innerHTML=panels.key_panel(picture.key))
            solara.HTML(unsafe_innerHTML=history)
        with solara.Column(style="flex: 1; min-width: 380px; max-width: 640px", gap="8px"):
            with solara.Row():
                solara.InputInt(
                    "Animal (or click on one)", animal, on_value=chosen.set, style="max-width: 170px"
                )
                solara.Select("Probabilities in", [PRESENT, *states], state, style="max-width: 240px")
            solara.Text(trouble) if trouble else solara.HTML(unsafe_innerHTML=details)
