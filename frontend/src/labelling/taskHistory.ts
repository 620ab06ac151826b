/** The tasks shown on this page so far, which Go back and Next move through. All is immutable. */
import type { ShownTask } from "./shownTask";

/** Older tasks are forgotten, and fetched again if the person goes back so far. */
const MAX_LENGTH = 100;

export interface TaskHistory {
  tasks: readonly ShownTask[];
  /** Of the task on the screen. It is past the last task while there is none to show. */
  position: number;
}

export const currentTask = ({ tasks, position }: TaskHistory): ShownTask | undefined =>
  tasks[position];

export const sentenceIds = ({ tasks }: TaskHistory) => tasks.map(({ task }) => task.id);

export const mapTasks = (history: TaskHistory, map: (shown: ShownTask) => ShownTask) => ({
  ...history,
  tasks: history.tasks.map(map),
});

/** Puts `shown` in the place of the task for the same sentence. */
export const replaceTask = (history: TaskHistory, shown: ShownTask) =>
  mapTasks(history, (old) => (old.task.id === shown.task.id ? shown : old));

/** Shows a task at the end. A sentence that was dealt again loses its earlier place. */
export function appendTask({ tasks }: TaskHistory, shown: ShownTask): TaskHistory {
  const earlier = tasks.filter(({ task }) => task.id !== shown.task.id).slice(-MAX_LENGTH);
  return { tasks: [...earlier, shown], position: earlier.length };
}

/** Shows a task just before the current one. */
export const insertTask = ({ tasks, position }: TaskHistory, shown: ShownTask): TaskHistory => ({
  tasks: [...tasks.slice(0, position), shown, ...tasks.slice(position)],
  position,
});

export const removeTask = ({ tasks, position }: TaskHistory, removed: ShownTask): TaskHistory => ({
  tasks: tasks.filter((shown) => shown !== removed),
  position: tasks.indexOf(removed) < position ? position - 1 : position,
});
