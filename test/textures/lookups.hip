// Every texture lookup and surface access. A place is x, y, z and a level of detail; a layer takes the next one's slot.
enum Lookup { fetch, line, image, volume, lines, images, cube, cubes, gather, imageLod, volumeLod, imageGrad };

template <Lookup Kind>
__global__ void look(hipTextureObject_t texture, const float4* places, float4* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float4 p = places[i];
  if constexpr (Kind == fetch) out[i] = tex1Dfetch<float4>(texture, int(p.x));
  if constexpr (Kind == line) out[i] = tex1D<float4>(texture, p.x);
  if constexpr (Kind == image) tex2D(out + i, texture, p.x, p.y);
  if constexpr (Kind == volume) out[i] = tex3D<float4>(texture, p.x, p.y, p.z);
  if constexpr (Kind == lines) out[i] = tex1DLayered<float4>(texture, p.x, int(p.y));
  if constexpr (Kind == images) out[i] = tex2DLayered<float4>(texture, p.x, p.y, int(p.z));
  if constexpr (Kind == cube) out[i] = texCubemap<float4>(texture, p.x, p.y, p.z);
  if constexpr (Kind == cubes) out[i] = texCubemapLayered<float4>(texture, p.x, p.y, p.z, int(p.w));
  if constexpr (Kind == gather) out[i] = tex2Dgather<float4>(texture, p.x, p.y, 1);
  if constexpr (Kind == imageLod) out[i] = tex2DLod<float4>(texture, p.x, p.y, p.w);
  if constexpr (Kind == volumeLod) out[i] = tex3DLod<float4>(texture, p.x, p.y, p.z, p.w);
  if constexpr (Kind == imageGrad)
    out[i] = tex2DGrad<float4>(texture, p.x, p.y, make_float2(p.z, 0), make_float2(0, p.w));
}

struct Material {
  cudaTextureObject_t texture;
  int row;
};

__global__ void narrowTypes(Material material, int* out) {
  const float x = threadIdx.x, y = material.row;
  const short2 both = tex2D<short2>(material.texture, x, y);
  out[threadIdx.x] = both.y * 1000 + tex2D<short>(material.texture, x, y);
}

// Adds to every texel of a surface with one of the shapes.
template <Lookup Kind>
__global__ void add(cudaSurfaceObject_t surface, int amount) {
  const int x = threadIdx.x * sizeof(int), y = threadIdx.y, z = threadIdx.z;
  if constexpr (Kind == line) surf1Dwrite(surf1Dread<int>(surface, x) + amount, surface, x);
  if constexpr (Kind == image) surf2Dwrite(surf2Dread<int>(surface, x, y) + amount, surface, x, y);
  if constexpr (Kind == volume) surf3Dwrite(surf3Dread<int>(surface, x, y, z) + amount, surface, x, y, z);
#ifndef HIPTS_AMD
  if constexpr (Kind == lines) surf1DLayeredwrite(surf1DLayeredread<int>(surface, x, z) + amount, surface, x, z);
  if constexpr (Kind == images) surf2DLayeredwrite(surf2DLayeredread<int>(surface, x, y, z) + amount, surface, x, y, z);
  if constexpr (Kind == cube) surfCubemapwrite(surfCubemapread<int>(surface, x, y, z) + amount, surface, x, y, z);
#endif
}

__global__ void pastTheEdge(hipSurfaceObject_t surface, int* out) {
#ifndef HIPTS_AMD  // It has no boundary modes.
  surf2Dread(out, surface, 400, -1, hipBoundaryModeClamp);
  out[1] = surf2Dread<int>(surface, -4, 0, cudaBoundaryModeZero);
  surf2Dwrite(77, surface, 0, 9, hipBoundaryModeZero);
  surf2Dwrite(88, surface, 0, 9, hipBoundaryModeClamp);
#endif
}
