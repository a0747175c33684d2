// A request from the page's origin, with its cookies.

/** @param {Blob} blob @returns {Promise<string>} */
function base64Of(blob) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.readAsDataURL(blob);
  });
}

/** @param {{Method: string, URL: string, Body: string, Headers: Record<string, string>, Limit: number}} request */
export async function fetchHere({ Method, URL, Body, Headers, Limit }) {
  try {
    // The mode also holds for redirects.
    const response = await fetch(URL, { method: Method, body: Body || null, headers: Headers, mode: "same-origin" });
    const reader = response.body?.getReader();
    const parts = [];
    for (let size = 0, part = await reader?.read(); part?.value; part = await reader?.read()) {
      parts.push(part.value);
      size += part.value.length;
      if (size > Limit) {
        await reader?.cancel();
        return { tooLarge: true };
      }
    }
    return {
      status: response.status,
      type: response.headers.get("content-type"),
      body: await base64Of(new Blob(parts)),
    };
  } catch (error) {
    return { failure: String(error) };
  }
}
