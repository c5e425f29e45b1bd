// Fields for the house rules of a new game. Each changes one property of `rules` in place.

import { field, stepper, toggle } from "./controls.js";

/**
 * @template {string} Name
 * @param {Record<NoInfer<Name>, boolean>} rules
 * @param {Name} name
 * @param {string} label
 * @param {string} [hint]
 */
export function yesNo(rules, name, label, hint) {
  return field(
    label,
    toggle(label, rules[name], (on) => (rules[name] = on)),
    hint,
  );
}

/**
 * `usual` is shown while the rule is null.
 * @template {string} Name
 * @param {Record<NoInfer<Name>, number | null>} rules
 * @param {Name} name
 * @param {string} label
 * @param {Limits & {hint?: string, usual?: number}} how
 */
export function amount(rules, name, label, { hint, usual = 0, ...limits }) {
  return field(
    label,
    stepper(label, rules[name] ?? usual, (value) => (rules[name] = value), limits),
    hint,
  );
}

/**
 * The `usual` rules, with whatever the `last` game's set-up had instead.
 * @template {object} Rules
 * @param {Rules} usual
 * @param {Partial<Record<keyof Rules, unknown>> | undefined} last
 * @returns {Rules}
 */
export function asLastTime(usual, last) {
  const kept = Object.entries(last ?? {}).filter(
    ([name, value]) => name in usual && value !== null,
  );
  return { ...usual, ...Object.fromEntries(kept) };
}
