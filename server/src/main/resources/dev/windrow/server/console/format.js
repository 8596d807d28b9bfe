// Numbers and times for people.

const UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];

export const grouped = (number) => number.toLocaleString("en-US");

export const count = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function size(bytes) {
  const unit = bytes < 1024 ? 0 : Math.min(UNITS.length - 1, Math.floor(Math.log2(bytes) / 10));
  const value = bytes / 1024 ** unit;
  return `${Number(value.toFixed(value < 100 ? 1 : 0))}\u00a0${UNITS[unit]}`;
}

/** An instant time as a date and time, in the table's own zone. */
export const clock = (instant) =>
  instant.replace(/^(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)\d*$/, "$1-$2-$3 $4:$5:$6");

export const timeOfDay = (date) => date.toLocaleTimeString("en-GB");

/** A length of time, in its largest unit that gives at least two. */
export function span(millis) {
  const [unit, length] = [["day", 86400000], ["hour", 3600000], ["minute", 60000]].find(([, each]) => millis >= 2 * each) ?? ["second", 1000];
  return count(Math.round(millis / length), unit);
}
