// Calls to the console's server, which are the functions of api.py.

// The token comes in the address once, and is then kept out of the address bar and the history.
const given = new URLSearchParams(location.search).get("token");
if (given) {
  localStorage.setItem("token", given);
  history.replaceState(null, "", "/");
}

export async function call(name, request = {}) {
  const response = await fetch(`/api/${name}`, {
    method: "POST",
    headers: { Authorization: `Bearer ${localStorage.getItem("token")}` },
    body: JSON.stringify(request),
  }).catch(() => {
    throw new Error("the console is not answering; is the agent running?");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}
