// What the hook in the page's own world and the scripts in the isolated world say to each other.
// They share only the DOM, so they talk in events on a detached element, the bus.

export const HELLO = "jev-hello";
export const POINT = "jev-point";

/** The kinds of listener that an element can have. */
export const Hears = { press: 1, hover: 2, keys: 4, drop: 8, wheel: 16, all: 31 };

/** @type {Map<string, number>} */
export const EVENT_KINDS = new Map([
  ["click", Hears.press],
  ["dblclick", Hears.press],
  ["contextmenu", Hears.press],
  ["mousedown", Hears.press],
  ["mouseup", Hears.press],
  ["pointerdown", Hears.press],
  ["pointerup", Hears.press],
  ["mouseenter", Hears.hover],
  ["mouseover", Hears.hover],
  ["pointerenter", Hears.hover],
  ["keydown", Hears.keys],
  ["keypress", Hears.keys],
  ["keyup", Hears.keys],
  ["drop", Hears.drop],
  ["wheel", Hears.wheel],
]);
