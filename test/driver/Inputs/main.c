long sumBelow(int Count);

int main(void) { return sumBelow(1000) == 499500 ? 0 : 1; }
