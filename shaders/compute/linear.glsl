// For kernels launched by dispatch_linear, which folds a long run of groups into two axes.
uint rn_group_index() {
    return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
}
