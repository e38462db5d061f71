/** A tree view whose rows know their own children. */
import * as path from "node:path";
import * as vscode from "vscode";
import type { ProjectStatus } from "./protocol";

export interface Row extends vscode.TreeItem {
  children?: () => Row[] | Promise<Row[]>;
}

export class Tree implements vscode.TreeDataProvider<Row> {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  readonly view: vscode.TreeView<Row>;
  private shown = "";

  constructor(
    id: string,
    private readonly topRows: () => Row[] | Promise<Row[]>,
  ) {
    this.view = vscode.window.createTreeView(id, { treeDataProvider: this });
  }

  /** Redraws only if `state` differs from the last one, so that progress does not make the tree flicker. */
  show(state: unknown): void {
    const next = JSON.stringify(state);
    if (next !== this.shown) {
      this.shown = next;
      this.changed.fire();
    }
  }

  getTreeItem(row: Row): vscode.TreeItem {
    const { Collapsed, None } = vscode.TreeItemCollapsibleState;
    return { collapsibleState: row.children ? Collapsed : None, ...row };
  }

  getChildren(row?: Row): Row[] | Promise<Row[]> {
    return row ? (row.children?.() ?? []) : this.topRows();
  }
}

export function projectName(root: string): string {
  return path.posix.basename(vscode.Uri.parse(root).path);
}

/** One project's rows as they are; several projects' rows under their names. */
export function byProject(projects: ProjectStatus[], rowsOf: (project: ProjectStatus) => Row[] | Promise<Row[]>) {
  const [only, ...others] = projects;
  if (only && others.length === 0) {
    return rowsOf(only);
  }
  return projects.map((project): Row => ({
    id: project.root,
    label: projectName(project.root),
    iconPath: new vscode.ThemeIcon("repo"),
    collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
    children: () => rowsOf(project),
  }));
}

export function openAt({ uri, range }: vscode.Location): vscode.Command {
  return { title: "Open", command: "vscode.open", arguments: [uri, { selection: range.with({ end: range.start }) }] };
}

/** Labels and titles draw `$(name)` as an icon, and notifications draw `[text](command:…)` as a link. */
export function literal(text: string): string {
  return text.replaceAll("$(", "$\u200b(").replaceAll("](", "]\u200b(");
}
