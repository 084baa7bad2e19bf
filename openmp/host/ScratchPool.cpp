#include "ScratchPool.h"

namespace xteam::host {

std::unique_ptr<Scratch> ScratchPool::take() {
  std::scoped_lock Guard(Lock);
  if (Idle.empty())
    return std::make_unique<Scratch>(Device);
  std::unique_ptr<Scratch> Taken = std::move(Idle.back());
  Idle.pop_back();
  return Taken;
}

void ScratchPool::giveBack(std::unique_ptr<Scratch> Used) {
  std::scoped_lock Guard(Lock);
  Idle.push_back(std::move(Used));
}

void ScratchPool::giveBackEarly(std::unique_ptr<Scratch> Used) {
  std::scoped_lock Guard(Lock);
  Ending.push_back(std::move(Used));
}

bool ScratchPool::reclaim() {
  std::unique_lock Guard(Lock);
  if (Ending.empty())
    return false;
  std::unique_ptr<Scratch> Oldest = std::move(Ending.front());
  Ending.erase(Ending.begin());
  Guard.unlock();
  Oldest->Kernel.finish();
  giveBack(std::move(Oldest));
  return true;
}

void ScratchPool::freeUnused() {
  while (reclaim())
    continue;
  std::scoped_lock Guard(Lock);
  Idle.clear();
}

} // namespace xteam::host
