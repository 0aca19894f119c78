// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011).
// Written out, because a loop would spend llvmpipe's budget of loop passes.
uvec4 rn_philox(uvec4 counter, uvec2 key) {
    uvec2 high;
    uvec2 low;
#each ROUND < 10
    umulExtended(uvec2(0xD2511F53u, 0xCD9E8D57u), counter.xz, high, low);
    counter = uvec4(high.y ^ counter.y ^ key.x, low.y, high.x ^ counter.w ^ key.y, low.x);
    key += uvec2(0x9E3779B9u, 0xBB67AE85u);
#end
    return counter;
}
