// The switch between English and Chinese. web/language.py reads the cookie.
document.querySelector("#switch-language").onclick = ({ currentTarget }) => {
  document.cookie = `judge-lang=${currentTarget.value}; path=/; max-age=${365 * 24 * 3600}; samesite=lax`;
  location.replace(location.origin + location.pathname + location.search); // a reload would send a form again
};
