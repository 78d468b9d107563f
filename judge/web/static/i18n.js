// The scripts' texts in the reader's language. A page that is not in English holds their translations.
const translations = new Map(Object.entries(JSON.parse(document.querySelector("#translations")?.textContent ?? "{}")));

const fill = (text, values) => text.replace(/\{(\w+)\}/g, (whole, name) => values[name]);

export const _ = (text, values = {}) => fill(translations.get(text) ?? text, values);

// `count` also fills {count}. Chinese has one form, which is listed under the singular.
export function ngettext(one, several, count, values = {}) {
  return fill(translations.get(one) ?? (count === 1 ? one : several), { count: count.toLocaleString("en"), ...values });
}
