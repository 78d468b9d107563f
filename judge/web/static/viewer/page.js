// The viewer, for a case of a problem.
import { $, rememberValues } from "../common.js";
import { showTrace } from "./showing.js";

const form = $("#choice"), { case: choice, values } = form.elements;
const query = new URLSearchParams(location.search);

function chosen() {
  const { larger, attempt } = form.dataset, failing = ["attempt", "retry"].includes(choice.value);
  values.hidden = choice.value !== "own";
  query.set("case", choice.value);
  history.replaceState(null, "", `?${query}`);
  return {
    kind: "trace",
    values: { own: values.value, larger }[choice.value] ?? "",
    attempt: failing ? Number(attempt) : null,
    as_attempted: choice.value === "attempt",
  };
}

rememberValues(values);
choice.value = query.get("case") ?? "example";
choice.value ||= "example";
const show = (choice.onchange = showTrace(chosen));
form.onsubmit = (event) => {
  event.preventDefault();
  show();
};
