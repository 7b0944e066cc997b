// bool is built into C++.
