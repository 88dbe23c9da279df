byId("copy-methods").addEventListener("click", () => {
  const parts = [byId("paragraph"), ...byId("references").children];
  const text = parts.map((part) => part.innerText.trim()).join("\n\n");
  byId("copied-methods").textContent = copyAs({ "text/plain": text }) ? "Copied." : REFUSED;
});
