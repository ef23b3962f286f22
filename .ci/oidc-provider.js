// Runs the package oidc-provider on loopback for the tests of signing in, and prints its issuer.
// usage: node oidc-provider.js CALLBACK PEOPLE [no-userinfo]
// PEOPLE is a JSON file that maps subjects to their claims. It is read at each sign-in.

import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import process from "node:process";

import Provider from "oidc-provider";

const [callback, people, userinfo] = process.argv.slice(2);

const server = createServer().listen(0, "127.0.0.1", () => {
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const provider = new Provider(issuer, {
    clients: [
      { client_id: "slipway", client_secret: "a secret: with+signs", redirect_uris: [callback] },
      { client_id: "public", token_endpoint_auth_method: "none", redirect_uris: [callback] },
    ],
    // It leaves claims to UserInfo, unless it has none.
    features: { userinfo: { enabled: userinfo !== "no-userinfo" } },
    pkce: { required: () => true },
    claims: { openid: ["sub"], profile: ["preferred_username"], email: ["email", "email_verified"], groups: ["groups", "realm"] },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ ...JSON.parse(readFileSync(people, "utf8"))[sub], sub }) }),
  });
  // Its pages would have a browser fetch a font from another host.
  provider.use(async (context, next) => {
    await next();
    if (typeof context.body === "string") context.body = context.body.replace(/@import url\(.*?\);/, "");
  });
  server.on("request", provider.callback());
  process.stdout.write(`issuer ${issuer}\n`);
});

// It ends with the test, however that ends.
process.stdin.on("end", () => process.exit()).resume();
