"use strict";
const order = new Intl.Collator(undefined, { numeric: true }).compare;
const ENTITIES = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&#34;": '"', "&#39;": "'" };
const plain = (html) => html.replace(/<[^>]*>/g, " ").replace(/&[#\w]+;/g, (name) => ENTITIES[name] ?? name).trim();

for (const listing of document.querySelectorAll(".listing")) {
  const body = listing.querySelector("tbody");
  const search = listing.querySelector("input");
  const headings = [...listing.querySelectorAll("th")];
  const [previous, next] = listing.querySelectorAll("[data-turn]");
  const size = Number(listing.dataset.pageRows);
  const source = body.innerHTML + listing.querySelector("noscript").textContent;
  const rows = (source.match(/<tr>.*?<\/tr>/gs) ?? []).map((html) => ({ html }));
  let found = rows;
  let first = 0;

  const show = () => {
    const page = found.slice(first, first + size);
    body.innerHTML = page.map((row) => row.html).join("");
    const [from, to, all] = [first + 1, first + page.length, found.length].map((n) => n.toLocaleString("en"));
    listing.querySelector("[role=status]").textContent = page.length ? `${from} to ${to} of ${all}` : "Nothing matches.";
    listing.querySelector(".turns").hidden = found.length <= size;
    previous.disabled = first === 0;
    next.disabled = first + size >= found.length;
  };
  const find = () => {
    const terms = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const text = (row) => (row.text ??= plain(row.html).toLowerCase());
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
      for (const row of rows) row.key = plain(row.html.split(/<td[^>]*>/)[column + 1]);
      // Empty cells go last, whichever way the rest is sorted.
      rows.sort((a, b) => (a.key && b.key ? sign * compare(a.key, b.key) : !a.key - !b.key));
      find();
    });
  });
  show();
}
