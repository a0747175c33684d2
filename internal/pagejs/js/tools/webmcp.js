// The tools that a page offers through WebMCP, a draft: https://webmachinelearning.github.io/webmcp/

/** @typedef {{name: string, title?: string, description: string, origin: string, inputSchema?: object}} PageTool */
/**
 * @typedef {object} PageToolHost
 * @property {() => Promise<PageTool[]>} getTools
 * @property {(tool: PageTool, input: object) => Promise<string | null>} executeTool
 */

function pageToolHost() {
  return /** @type {{modelContext?: PageToolHost}} */ (document).modelContext;
}

/** @returns {Promise<PageTool[] | null>} null where the browser has no WebMCP */
export async function listPageTools() {
  const tools = await pageToolHost()?.getTools?.();
  const plain = (/** @type {PageTool} */ { name, title, description, origin, inputSchema }) => ({
    name,
    title,
    description,
    origin,
    inputSchema,
  });
  return tools?.map(plain) ?? null;
}

/** The page may have put another tool under the name since the gate saw it. @param {PageTool} judged @param {object | null} input */
export async function callPageTool(judged, input) {
  const host = pageToolHost();
  const tool = (await host?.getTools())?.find(
    ({ name, title = "", description, origin }) =>
      name === judged.name && title === judged.title && description === judged.description && origin === judged.origin,
  );
  if (!host || !tool) return { changed: true };
  try {
    return { result: String((await host.executeTool(tool, input ?? {})) ?? "") };
  } catch (error) {
    return { failure: String(error) };
  }
}
