// Choosing folders and dropping files, and how far they have been read.

import { address, call, send } from "./api.js";
import { button, count, dialog, failure, field, h, load, toast } from "./dom.js";
import { refresh, status } from "./state.js";

export const welcome = () => [
  h("h1", "Answers from your documents, with the quote on its page"),
  h(
    "p.quiet",
    "Choose a folder of PDFs, Word files, workbooks, slides or mail. They are read on this machine, and never changed.",
  ),
  h("div.dropzone", h("div.row", adders("primary")), h("p.small", dropHint())),
];

export const dropHint = () =>
  `Or drop files anywhere on this page, up to ${status.upload_bytes / 1e6} MB each.`;

export function adders(kind = "plain") {
  const picker = h("input", {
    type: "file",
    multiple: true,
    hidden: true,
    onchange: () => upload([...picker.files]),
  });
  return [button("Choose a folder", chooseFolder, kind), button("Add files", () => picker.click()), picker];
}

export function reading() {
  if (status?.failure) return failure(status.failure);
  if (!status?.reading || !status.folders.length) return null;
  const [done, total] = status.reading;
  const words = total
    ? `Reading ${done.toLocaleString("en")} of ${count(total, "file")}`
    : "Looking for new and changed files";
  return h("label.progress.small", words, h("progress", total ? { value: done, max: total } : {}));
}

export function acceptDrops() {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener(
    "dragover",
    (event) => hasFiles(event) && (event.preventDefault(), document.body.classList.add("dropping")),
  );
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.remove("dropping");
    if ([...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
      return toast("A folder is read where it lies. Add it with “Choose a folder”, under Documents.");
    }
    upload([...event.dataTransfer.files]).catch((error) => toast(error.message));
  });
}

async function upload(files) {
  const problems = [];
  let folder = null;
  for (const file of files) {
    toast(`Copying ${file.name}…`);
    try {
      if (file.size > status.upload_bytes)
        throw new Error(`It is over the limit of ${status.upload_bytes / 1e6} MB. Split it.`);
      folder = await (await send(address("upload", { name: file.name }), file)).json();
    } catch (error) {
      problems.push(failure(`${file.name}: ${error.message}`));
    }
  }
  if (folder) await call("folders/add", { folder }).then(refresh);
  toast(`Added ${count(files.length - problems.length, "file")}.`);
  if (problems.length) dialog("Some files were not added", "", null, problems);
}

function chooseFolder() {
  const path = h("input", { required: true, spellcheck: "false" });
  const list = h("div.browser");
  const enter = (folder) => open(folder).then(() => list.querySelector("button")?.focus());
  const open = (folder) =>
    load(list, async () => {
      const found = await call("folders/browse", { folder });
      if (!path.value || folder !== "~") path.value = found.path;
      const up = found.parent !== found.path && button("↑ Up one level", () => enter(found.parent), "ghost");
      return [up, found.folders.map(([name, inside]) => button(`${name} ›`, () => enter(inside), "ghost"))];
    });
  const add = () => call("folders/add", { folder: path.value }).then(refresh);
  dialog("Choose a folder", "Use this folder", add, field("Paste its path, or find it below", path), list);
  open("~");
}
