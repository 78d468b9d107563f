// Usage: node provider.mjs PORT CALLBACK. The name unverified.X signs in with X as an unverified address.
import Provider from "oidc-provider";

const [port, callback] = process.argv.slice(2);
const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [{ client_id: "judge", client_secret: "oidc-pw", redirect_uris: [callback] }],
  claims: { openid: ["sub"], email: ["email", "email_verified"], profile: ["name"] },
  pkce: { required: () => true },
  findAccount: (context, id) => ({
    accountId: id,
    claims: () => ({ sub: id, email: id.replace("unverified.", ""), email_verified: !id.startsWith("unverified.") }),
  }),
});
provider.listen(Number(port), "127.0.0.1");
