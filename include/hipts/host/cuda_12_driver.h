// The forms that the driver's functions had before CUDA 13. cuda_12.h says how a use of one is reported.
#pragma once

#if !defined(HIPTS_ONLY_CUDA_13) && !defined(__HIPTS_LIBRARY)
__HIPTS_OLD_FORM(CUresult, __old_cuCtxCreate, (CUcontext * _result, unsigned _flags, CUdevice _device),
                 cuCtxCreate(_result, NULL, _flags, _device))
__HIPTS_OLD_FORM(CUresult, __old_cuGraphAddDependencies,
                 (CUgraph _graph, const CUgraphNode* _from, const CUgraphNode* _to, size_t _count),
                 cuGraphAddDependencies(_graph, _from, _to, NULL, _count))
__HIPTS_OLD_FORM(CUresult, __old_cuGraphRemoveDependencies,
                 (CUgraph _graph, const CUgraphNode* _from, const CUgraphNode* _to, size_t _count),
                 cuGraphRemoveDependencies(_graph, _from, _to, NULL, _count))
__HIPTS_OLD_FORM(CUresult, __old_cuGraphAddNode,
                 (CUgraphNode * _result, CUgraph _graph, const CUgraphNode* _after, size_t _count,
                  CUgraphNodeParams* _parameters),
                 cuGraphAddNode(_result, _graph, _after, NULL, _count, _parameters))
__HIPTS_OLD_FORM(CUresult, __old_cuGraphGetEdges,
                 (CUgraph _graph, CUgraphNode* _from, CUgraphNode* _to, size_t* _count),
                 cuGraphGetEdges(_graph, _from, _to, NULL, _count))
__HIPTS_OLD_FORM(CUresult, __old_cuGraphNodeGetDependencies, (CUgraphNode _node, CUgraphNode* _list, size_t* _count),
                 cuGraphNodeGetDependencies(_node, _list, NULL, _count))
__HIPTS_OLD_FORM(CUresult, __old_cuGraphNodeGetDependentNodes, (CUgraphNode _node, CUgraphNode* _list, size_t* _count),
                 cuGraphNodeGetDependentNodes(_node, _list, NULL, _count))

#define cuCtxCreate_v4(...) __HIPTS_OLD_IF_3(__old_cuCtxCreate, cuCtxCreate_v4, __VA_ARGS__)
#define cuGraphAddDependencies_v2(...) \
  __HIPTS_OLD_IF_4(__old_cuGraphAddDependencies, cuGraphAddDependencies_v2, __VA_ARGS__)
#define cuGraphRemoveDependencies_v2(...) \
  __HIPTS_OLD_IF_4(__old_cuGraphRemoveDependencies, cuGraphRemoveDependencies_v2, __VA_ARGS__)
#define cuGraphAddNode_v2(...) __HIPTS_OLD_IF_5(__old_cuGraphAddNode, cuGraphAddNode_v2, __VA_ARGS__)
#define cuGraphGetEdges_v2(...) __HIPTS_OLD_IF_4(__old_cuGraphGetEdges, cuGraphGetEdges_v2, __VA_ARGS__)
#define cuGraphNodeGetDependencies_v2(...) \
  __HIPTS_OLD_IF_3(__old_cuGraphNodeGetDependencies, cuGraphNodeGetDependencies_v2, __VA_ARGS__)
#define cuGraphNodeGetDependentNodes_v2(...) \
  __HIPTS_OLD_IF_3(__old_cuGraphNodeGetDependentNodes, cuGraphNodeGetDependentNodes_v2, __VA_ARGS__)
#endif
