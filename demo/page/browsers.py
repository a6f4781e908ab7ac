"""The oldest browsers that run the page, and what an older one is told on either host."""

import json

# The first with Promise.withResolvers, which is the newest feature that the page cannot do without.
OLDEST = "Safari 17.4, Chrome 119, Edge 119 or Firefox 121"
TOO_OLD = f"This browser is too old for this page. It needs {OLDEST}, or a later one."

# In the JavaScript of any browser, and in a script of its own, since an old one may fail to parse the others.
CHECK = f"""<script>
if (!(window.Promise && Promise.withResolvers)) (function say() {{
  if (!document.body) return setTimeout(say, 50);
  var notice = document.createElement("p");
  notice.id = "ed-too-old";
  notice.setAttribute("role", "alert");
  notice.style.cssText = "margin: 0 0 24px; padding: 16px; background: #fde8e8; color: #141a26; font: 16px sans-serif";
  notice.textContent = {json.dumps(TOO_OLD)};
  document.body.insertBefore(notice, document.body.firstChild);
}})();
</script>"""
