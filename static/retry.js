// Reloads an "unavailable" page once the portal is well again.
setInterval(async () => {
  const health = await fetch("healthz").catch(() => null);
  if (health?.ok) location.reload();
}, 3000);
