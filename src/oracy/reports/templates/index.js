"use strict";
const order = new Intl.Collator(undefined, { numeric: true }).compare;

for (const listing of document.querySelectorAll(".listing")) {
  const body = listing.querySelector("tbody");
  const search = listing.querySelector("input");
  const headings = [...listing.querySelectorAll("th")];
  const [previous, next] = listing.querySelectorAll("[data-turn]");
  const size = Number(listing.dataset.pageRows);
  let rows = [...body.rows, ...listing.querySelector("template").content.children].map((node) => ({ node }));
  let found = rows;
  let first = 0;

  const show = () => {
    const page = found.slice(first, first + size);
    body.replaceChildren(...page.map((row) => row.node));
    const [from, to, all] = [first + 1, first + page.length, found.length].map((n) => n.toLocaleString("en"));
    listing.querySelector("[role=status]").textContent = page.length ? `${from} to ${to} of ${all}` : "Nothing matches.";
    listing.querySelector(".turns").hidden = found.length <= size;
    previous.disabled = first === 0;
    next.disabled = first + size >= found.length;
  };
  const find = () => {
    const terms = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const text = (row) => (row.text ??= Array.from(row.node.cells, (cell) => cell.textContent).join(" ").toLowerCase());
    found = rows.filter((row) => terms.every((term) => text(row).includes(term)));
    first = 0;
    show();
  };

  search.addEventListener("input", find);
  for (const button of [previous, next]) {
    button.addEventListener("click", () => {
      first += size * Number(button.dataset.turn);
      show();
      listing.scrollIntoView();
    });
  }
  headings.forEach((heading, column) => {
    heading.addEventListener("click", () => {
      const sign = heading.ariaSort === "ascending" ? -1 : 1;
      for (const other of headings) other.ariaSort = null;
      heading.ariaSort = sign > 0 ? "ascending" : "descending";
      const compare = heading.matches(".number") ? (a, b) => parseFloat(a) - parseFloat(b) : order;
      for (const row of rows) row.key = row.node.cells[column].textContent.trim();
      // Empty cells go last, whichever way the rest is sorted.
      rows.sort((a, b) => (a.key && b.key ? sign * compare(a.key, b.key) : !a.key - !b.key));
      find();
    });
  });
  show();
}
