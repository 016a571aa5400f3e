for (const form of document.querySelectorAll(".filters")) {
  const checks = [...form.parentElement.querySelectorAll(".check")];
  const filter = () => {
    const wanted = new Set([...form.querySelectorAll(":checked")].map((box) => box.value));
    const query = form.querySelector("[type=search]").value.toLowerCase();
    for (const check of checks) {
      check.hidden = !wanted.has(check.dataset.status) || !check.dataset.text.toLowerCase().includes(query);
    }
    form.querySelector("output").textContent = `${checks.filter((check) => !check.hidden).length} shown`;
  };
  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  filter();
}

// A link must reach its check even when the filters hide it.
document.addEventListener("click", (event) => {
  const target = document.getElementById(event.target.closest("a")?.getAttribute("href").slice(1));
  if (target) target.hidden = false;
});

document.addEventListener("mouseover", (event) => {
  const id = event.target.closest(".node")?.getAttribute("href").slice(1);
  for (const edge of event.target.closest(".graph")?.querySelectorAll(".edge") ?? []) {
    edge.classList.toggle("lit", edge.dataset.ends.includes(id));
  }
});
