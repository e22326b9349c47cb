// Filters the report. The address holds the filter, or one finding, so that either can be passed on.
const all = (selector) => [...document.querySelectorAll(selector)];
const search = document.getElementById("search");
const boxes = all("input[type=checkbox]");
const status = document.getElementById("status");
const items = all(".item");

// A finding is also found by its section's title, which names the file or object.
const entries = all(".item, .row").map((element) => ({
  element,
  text: `${element.closest("section").firstElementChild.textContent} ${element.textContent}`.toLowerCase(),
}));

const chosenSeverities = () => boxes.filter((box) => box.checked).map((box) => box.value);

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  const severities = chosenSeverities();
  for (const { element, text } of entries) {
    const { severity } = element.dataset;
    const isWanted = words.every((word) => text.includes(word)) && (!severity || severities.includes(severity));
    element.hidden = !isWanted && !element.classList.contains("chosen");
  }
  for (const section of all("section")) {
    section.hidden = !section.querySelector(":is(.item, .row):not([hidden])");
  }
  status.value = `${items.filter((item) => !item.hidden).length} of ${items.length} shown`;
}

function followAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  search.value = address.get("search") ?? "";
  for (const box of boxes) {
    box.checked = address.get("show")?.split(",").includes(box.value) ?? box.defaultChecked;
  }
  const chosen = items.find((item) => item.dataset.id === address.get("finding") && item.dataset.step === (address.get("step") ?? "1"));
  items.forEach((item) => item.classList.toggle("chosen", item === chosen));
  filter();
  chosen?.querySelectorAll("details").forEach((details) => (details.open = true));
  chosen?.focus();
}

async function copy(source) {
  try {
    await navigator.clipboard.writeText(source.textContent);
    status.value = "Copied";
  } catch {
    getSelection().selectAllChildren(source);
    status.value = "Selected: press Ctrl+C or ⌘C";
  }
}

for (const item of items) {
  const { id, step } = item.dataset;
  item.querySelector("a").href = `#${new URLSearchParams({ finding: id, step })}`;
}
for (const button of all("button")) {
  button.addEventListener("click", () => copy(button.parentElement.querySelector(".id, pre")));
}
document.forms[0].addEventListener("submit", (event) => event.preventDefault());
document.forms[0].addEventListener("input", () => {
  history.replaceState(null, "", `#${new URLSearchParams({ search: search.value, show: chosenSeverities() })}`);
  followAddress();
});
addEventListener("hashchange", followAddress);
followAddress();
