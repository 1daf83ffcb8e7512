#include "harness/cases.hpp"

#include <sstream>

namespace lab {
namespace {

void assign(Case& made, const std::string& key, const std::string& value) {
  const std::string parameter = "param.";
  if (key == "case") {
    made.name = value;
  } else if (key == "module") {
    made.module = value;
  } else if (key == "op") {
    made.problem.op = from_name<Op>(kOpNames, value);
  } else if (key == "dtype") {
    made.problem.dtype = from_name<Dtype>(kDtypeNames, value);
  } else if (key == "n") {
    made.problem.n = std::stoull(value);
  } else if (key == "block") {
    made.problem.block = static_cast<unsigned>(std::stoul(value));
  } else if (key == "grid") {
    made.problem.fill = value == "fill";
    if (!made.problem.fill) made.problem.grid = static_cast<unsigned>(std::stoul(value));
  } else if (key == "protocol") {
    made.protocol = from_name<Protocol>(kProtocolNames, value);
  } else if (key == "input") {
    made.pattern = from_name<Pattern>(kPatternNames, value);
  } else if (key == "offset") {
    made.offset = std::stoull(value);
  } else if (key == "eviction") {
    made.evict_by_writing = value == "write";
  } else if (key == "twin") {
    made.twin = value == "1";
  } else if (key == "repetitions") {
    made.repetitions = std::stoi(value);
  } else if (key.rfind(parameter, 0) == 0) {
    made.problem.parameters[key.substr(parameter.size())] = std::stoll(value);
  } else {
    throw std::runtime_error("the plan has an unknown key '" + key + "'");
  }
}

std::string quoted(const std::string& text) {
  std::string cell = "\"";
  for (const char letter : text) cell += letter == '"' ? "\"\"" : std::string(1, letter);
  return cell + '"';
}

}  // namespace

std::vector<Case> read_cases(std::istream& plan) {
  std::vector<Case> cases;
  for (std::string line; std::getline(plan, line);) {
    Case& made = cases.emplace_back();
    std::istringstream fields(line);
    for (std::string field; std::getline(fields, field, '\t');) {
      const std::size_t equals = field.find('=');
      assign(made, field.substr(0, equals), field.substr(equals + 1));
    }
  }
  return cases;
}

void write_outcome_header(std::ostream& table) {
  table
      << "case,status,detail,launch_count,launched_grid,launched_block,entry,undefined,note,result,"
         "rms_error,repeatable,racecheck_excuse\n";
}

void write_outcome(std::ostream& table, const Case& planned, const Outcome& outcome) {
  const Launches& launches = outcome.launches;
  table << quoted(planned.name) << ',' << outcome.finding.status << ','
        << quoted(outcome.finding.detail) << ',';
  if (launches.count > 0) {
    table << launches.count << ',' << launches.grid << ',' << launches.block << ',';
  } else {
    table << ",,,";
  }
  table << launches.entry << ',' << outcome.undefined << ',' << quoted(outcome.note) << ','
        << outcome.result << ',' << outcome.rms_error << ',' << outcome.repeatable << ','
        << quoted(outcome.racecheck_excuse) << '\n';
}

}  // namespace lab
