// A box on a page, drawn with a pointer or placed with the arrow keys. Its sides are fractions of the page.

import { h } from "./dom.js";
import { t } from "./i18n.js";

const STEP = 0.01;
const SMALLEST = 0.003;
const ARROWS = { ArrowLeft: [-STEP, 0], ArrowRight: [STEP, 0], ArrowUp: [0, -STEP], ArrowDown: [0, STEP] };

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

export function position(element, [left, top, right, bottom]) {
  element.style.inset = [top, 1 - right, 1 - bottom, left].map((share) => `${100 * share}%`).join(" ");
  return element;
}

/** Returns the box, or null if the reviewer leaves without one. */
export function drawBox(sheet) {
  const box = h("div", { class: "box" });
  const hint = h("p", { "aria-hidden": "true" }, t("boxHelp"));
  const layer = h("div", { class: "drawing", tabindex: 0, role: "application", "aria-label": t("boxHelp") }, hint, box);
  let area = [0.4, 0.1, 0.6, 0.14];
  let corner = null;

  const pointOf = ({ clientX, clientY }) => {
    const { left, top, width, height } = layer.getBoundingClientRect();
    return [clamp((clientX - left) / width, 0, 1), clamp((clientY - top) / height, 0, 1)];
  };
  const dragTo = ([x, y]) => {
    area = [Math.min(x, corner[0]), Math.min(y, corner[1]), Math.max(x, corner[0]), Math.max(y, corner[1])];
    position(box, area);
  };

  sheet.append(layer);
  position(box, area);
  layer.focus({ preventScroll: true });
  return new Promise((resolve) => {
    const finish = () => {
      const [left, top, right, bottom] = area;
      if (right - left > SMALLEST && bottom - top > SMALLEST) resolve({ left, top, right, bottom });
    };
    layer.addEventListener("blur", () => document.hasFocus() && resolve(null));
    layer.addEventListener("pointerdown", (event) => {
      layer.setPointerCapture(event.pointerId);
      dragTo((corner = pointOf(event)));
    });
    layer.addEventListener("pointermove", (event) => corner && dragTo(pointOf(event)));
    layer.addEventListener("pointerup", () => {
      corner = null;
      finish();
    });
    layer.addEventListener("keydown", (event) => {
      if (event.key === "Enter") finish();
      else if (event.key === "Escape") resolve(null);
      else if (event.key in ARROWS) area = moveOrResize(area, ARROWS[event.key], event.shiftKey);
      else return;
      event.preventDefault();
      position(box, area).scrollIntoView({ block: "nearest" });
    });
  }).finally(() => layer.remove());
}

function moveOrResize([left, top, right, bottom], [across, down], isResized) {
  if (isResized) return [left, top, clamp(right + across, left + STEP, 1), clamp(bottom + down, top + STEP, 1)];
  const [x, y] = [clamp(across, -left, 1 - right), clamp(down, -top, 1 - bottom)];
  return [left + x, top + y, right + x, bottom + y].map((side) => clamp(side, 0, 1));
}
