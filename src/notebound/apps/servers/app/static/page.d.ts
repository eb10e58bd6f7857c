// The page's own types. Those of the server's calls, `Api`, are written by scripts/check_page.py.

type Child = Node | string | false | null | undefined | 0 | Child[];
type Attributes = { [name: string]: string | number | boolean | null | undefined | Listener | URL };
type Listener = (event: Event) => unknown;
type Built<Name extends string> = Name extends `${infer Tag}.${string}`
  ? Built<Tag>
  : Name extends keyof HTMLElementTagNameMap
    ? HTMLElementTagNameMap[Name]
    : HTMLElement;
type Box = HTMLInputElement | HTMLTextAreaElement;

/** Where the user is, as the address says it. */
type Place = { screen: string } & Partial<Record<MainKey | SideKey, string | number>>;
type MainKey = "session" | "grid" | "check" | "notebook" | "old" | "now";
type SideKey =
  "source" | "quote" | "line" | "value" | "leaf" | "heading" | "notes" | "cell" | "column" | "claim";
type Here = { screen: string } & Partial<Record<MainKey | SideKey, string>>;

/** It fills a pane, and stops its work when the signal aborts. */
type View = (pane: HTMLElement, place: Here, signal: AbortSignal) => void;
