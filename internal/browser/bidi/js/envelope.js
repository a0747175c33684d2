/** Names a way around the proxy, if there is one. @param {string} proxy its address @returns {Promise<string>} */
async (proxy) => {
  if ("RTCPeerConnection" in window || "WebTransport" in window) return "WebRTC or WebTransport is on";
  // The proxy answers 204 only to a request for itself that it gets as a proxy.
  const response = await fetch(proxy).catch(() => null);
  return response?.status === 204 ? "" : "its proxy setting did not take";
};
