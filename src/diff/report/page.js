// Filters the report. The address holds the filter, or one finding, so that either can be passed on.
const all = (selector) => [...document.querySelectorAll(selector)];
const search = document.getElementById("search");
const boxes = all("input[type=checkbox]");
const status = document.getElementById("status");
const items = all(".item");
const notice = Object.assign(document.createElement("output"), { className: "notice" });

// A search sees what is on the screen, with the section's title, which names the file or object. A kind that is folded
// away under "and 6 more" is found by its whole name.
const entries = all(".item, .row").map((element) => {
  const parts = [element.closest("section").firstElementChild, ...element.querySelectorAll(".headline, .id, summary, :scope > ul")];
  const text = parts.map((part) => part.textContent).join(" ").toLowerCase();
  return { element, text, kinds: (element.dataset.kinds ?? "").toLowerCase().split(" ") };
});
const counted = all("h3").filter((title) => title.dataset.counts).map((title) => ({ title, name: title.textContent.replace(/ \(\d+\)$/, "") }));

const chosenSeverities = () => boxes.filter((box) => box.checked).map((box) => box.value);

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  const severities = chosenSeverities();
  for (const { element, text, kinds } of entries) {
    const { severity } = element.dataset;
    const isWanted = words.every((word) => text.includes(word) || kinds.includes(word)) && (!severity || severities.includes(severity));
    element.hidden = !isWanted && !element.classList.contains("chosen");
  }
  for (const section of all("section")) {
    section.hidden = !section.querySelector(":is(.item, .row):not([hidden])");
  }
  for (const { title, name } of counted) {
    const [shown, total] = [".item:not([hidden])", ".item"].map((selector) => title.parentElement.querySelectorAll(selector).length);
    title.textContent = shown === total ? `${name} (${total})` : `${name} (${shown} of ${total})`;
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
  // Left to itself, focus() centres the finding, and the headline of a long one would be off the screen.
  chosen?.focus({ preventScroll: true });
  chosen?.scrollIntoView();
}

async function copy(button) {
  const source = button.parentElement.querySelector(".id, pre");
  notice.value = "";
  button.after(notice);
  try {
    await navigator.clipboard.writeText(source.textContent);
    notice.value = "Copied";
  } catch {
    getSelection().selectAllChildren(source);
    notice.value = "Selected: press Ctrl+C or ⌘C";
  }
}

for (const item of items) {
  const { id, step } = item.dataset;
  item.querySelector("a").href = `#${new URLSearchParams({ finding: id, step })}`;
}
for (const button of all("button")) {
  button.addEventListener("click", () => copy(button));
}
document.forms[0].addEventListener("submit", (event) => event.preventDefault());
document.forms[0].addEventListener("input", () => {
  history.replaceState(null, "", `#${new URLSearchParams({ search: search.value, show: chosenSeverities() })}`);
  followAddress();
});
addEventListener("hashchange", followAddress);
followAddress();
